assert data.train.num_examples == 3500 and 2 * -(-3500 // 16) == 438
assert accuracies == sorted(accuracies, reverse=True)

slope = np.polyfit(np.log(noise_sizes), np.log(noises), 1)[0]
assert abs(slope + 0.5) < 0.03 and np.allclose(noises[1:] / noises[:-1], 0.5, atol=0.07)
assert 0.8 < noises[3] < 1.25 and noises[4] < 1

assert finals[4, 0.001] < finals[4, 0.03] and finals[256, 0.03] < finals[256, 0.001]
assert all(log[-1, 3] <= TARGET for log in logs.values())
assert rates[4] < rates[3072]
assert logs[3072][-1, 0] <= logs[256][-1, 0] < logs[4][-1, 0]
assert logs[4][-1, 1] < logs[256][-1, 1] < logs[3072][-1, 1]

assert steps_needed[0] / steps_needed[1] > 2.5  # close to the grey line's 4
assert steps_needed[3] / steps_needed[5] < 2.2  # for twelve times the rows
assert exercise("10-find-the-bend").right_answer(sizes, steps_needed) in (64, 256)
