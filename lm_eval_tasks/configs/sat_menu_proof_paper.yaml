include: _generate
task: sat_menu_proof_paper
catalogue:
  task: sat_menu_proof
  subset: paper
generation_kwargs:
  until:
  - <|endoftext|>
  max_gen_toks: 16384
