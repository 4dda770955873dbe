include: _generate
task: sat_menu_proof
catalogue:
  task: sat_menu_proof
generation_kwargs:
  until:
  - <|endoftext|>
  max_gen_toks: 16384
