include: _generate
task: 3sat_search_twins
catalogue:
  task: 3sat_search
  subset: twins
