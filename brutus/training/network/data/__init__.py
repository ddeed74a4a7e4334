"""What a network learns from: examples, their augmentation, batches and targets."""
