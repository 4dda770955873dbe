include: _choose
task: sat_menu_decision_mc
catalogue:
  task: sat_menu_decision
doc_to_choice:
- 'yes'
- 'no'
