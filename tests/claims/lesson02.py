shapes = [v.shape for v in session.graph.get_collection("trainable_variables") if len(v.shape) == 2]
assert shapes == [(100, 500), (500, 500), (500, 500), (500, 10)]
assert abs(validation_loss - 1) < 0.05 and abs(test_loss - 1) < 0.05
assert validation_loss > baseline - 0.005  # "no better than the baseline"
assert np.allclose(np.concatenate(results), session.run(outputs, {x: validation_x}))
assert np.zeros((64, 8, 8)).reshape(32, -1).shape == (32, 128)  # "it does not even complain"
