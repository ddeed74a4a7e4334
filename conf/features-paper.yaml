# The 32 features of Boxwell, Mehay and Brew (2009), for jobs/train_model.py.
features: [ccg, parg, mapping, cfg, dependencies]
