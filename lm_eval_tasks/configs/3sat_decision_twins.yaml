include: _generate
task: 3sat_decision_twins
catalogue:
  task: 3sat_decision
  subset: twins
