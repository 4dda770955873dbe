include: _generate
task: sat_menu_decision_twins
catalogue:
  task: sat_menu_decision
  subset: twins
