include: _generate
task: sat_menu
catalogue:
  task: sat_menu
