include: _generate
task: 3sat_decision
catalogue:
  task: 3sat_decision
