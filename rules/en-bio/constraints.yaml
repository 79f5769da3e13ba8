# These inherited constraints are about speakers and people's names, or need tables that this pack doesn't have.
different-speakers: remove
different-first-names: remove
different-apposed-names: remove
different-owners: remove
lexical-veto: remove
rarely-anaphoric: remove
too-far: remove
speaker-and-quoted-pronoun: remove

# Of the spans that are offered for one head, at most one is right.
one-inside-the-other:
  when:
    replace: true
    same-head: anaphor.head == candidate.head

# Fgf9+/- mice are not Fgf9-/- mice.
different-genotypes:
  when:
    differ: not anaphor.entity.genotype agrees with candidate.entity.genotype
