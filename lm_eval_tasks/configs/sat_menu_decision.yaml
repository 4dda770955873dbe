include: _generate
task: sat_menu_decision
catalogue:
  task: sat_menu_decision
