# Times are the student's own, so nothing here depends on one.
seven = [results[name]["loss"] for name in names]
assert len(seven) == 7 and np.ptp(seven) < 1e-4
assert seven[0] < 0.7 * float(loss_of(new_weights("float32", (100, 64, 64, 10)), x32, y32))
assert abs(results["real size, first"]["loss"] - results["real size, last"]["loss"]) < 1e-3
assert graph_step.experimental_get_tracing_count() == 101  # change 4 added only one
assert double.experimental_get_tracing_count() == 3
assert sum(range(1, 201)) == 20_100
assert abs(loss / fitted.history["loss"][-1] - 1) < 0.2

counted = tf.function(lambda batch: batch + 1)
for start in 5 * list(range(0, 1030, 100)):
    counted(x32[:1030][start : start + 100])
assert counted.experimental_get_tracing_count() == exercise("11-count-traces").right_answer
