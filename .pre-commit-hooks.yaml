- id: proofs-check-scan
  name: proofs-check scan
  description: Looks for slips in the derivations of the manuscripts that a commit changes.
  entry: proofs-check scan --allow-empty
  language: python
  files: '\.(tex|qmd|[Rr]md|lyx)$'
  require_serial: true
