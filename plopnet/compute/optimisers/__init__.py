"""The optimisers. Each supplies a state and a `propose` helper, and `trial.drive` does the rest."""
