assert all(row < place + 4 for place, row in enumerate(np.concatenate(small_buffer)))
assert any(row >= place + 4 for place, row in enumerate(np.concatenate(full_buffer)))
assert {tuple(b) for b in batch_first} == {(0, 1, 2, 3), (4, 5, 6, 7), (8, 9, 10, 11)}
assert len({frozenset(b) for b in shuffle_first}) > 3

wrapped = np.concatenate(list(pipelines["repeat, batch"])).reshape(2, 10)
assert (np.sort(wrapped) == np.arange(10)).all() and (wrapped[0] != wrapped[1]).any()

reach = tf.data.Dataset.range(200).shuffle(100, seed=0).batch(10).take(1).repeat(2000)
assert np.max(list(reach.as_numpy_iterator())) == exercise("12-buffer-reach").right_answer

assert np.sum(table[:, 0] == 0) == 350 and not np.any(batch_y)
assert accuracies["mixed.csv"] > 0.86 and accuracies["sorted.csv"] < accuracies["mixed.csv"] - 0.2
assert isinstance(on_disk, np.memmap) and history.val_accuracy[-1] > 0.86
assert abs(history.val_accuracy[-1] - accuracies["mixed.csv"]) < 0.05

np.testing.assert_allclose(by_global, one_device, atol=1e-6)
assert 1.7 < np.linalg.norm(by_shard) / np.linalg.norm(one_device) < 2.3
