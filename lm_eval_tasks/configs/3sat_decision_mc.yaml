include: _choose
task: 3sat_decision_mc
catalogue:
  task: 3sat_decision
doc_to_choice:
- 'yes'
- 'no'
