include: _generate
task: 3sat_proof_paper
catalogue:
  task: 3sat_proof
  subset: paper
generation_kwargs:
  until:
  - <|endoftext|>
  max_gen_toks: 16384
