# Defaults for "gpuperch run" in this folder. The keys are its flags, and flags on the command line win.
gpu: 1
command: python train.py
