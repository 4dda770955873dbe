include: _generate
task: sat_translate_twins
catalogue:
  task: sat_translate
  subset: twins
