include: _generate
task: 3sat_search
catalogue:
  task: 3sat_search
