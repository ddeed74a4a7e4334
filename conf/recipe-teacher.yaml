# The recipe with a teacher of its own: make model DATA=folder CONFIG=conf/recipe-teacher.yaml
# It needs a GPU, or about ten hours of two cores with bf16. docs/recipe.md has its stages.
teacher: {}
pruning_epochs: 0.4
pruning_batch_words: 8000
student: {epochs: 16, batch_words: 8000}
final_epochs: 3
