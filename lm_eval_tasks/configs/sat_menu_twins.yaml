include: _generate
task: sat_menu_twins
catalogue:
  task: sat_menu
  subset: twins
