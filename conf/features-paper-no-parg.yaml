# The paper's system without the mapping, and without features from PARG dependencies.
features: [ccg, cfg, dependencies]
