"""Names that TensorFlow 2 removed, and today's way to do the same."""

_OPTIMIZERS = {
    "Adam": "Adam",
    "GradientDescent": "SGD",
    "Momentum": "SGD",
    "RMSProp": "RMSprop",
    "Adagrad": "Adagrad",
    "Adadelta": "Adadelta",
}
_NO_SESSION = "outputs = model(features)  # runs at once, without a session"
_NO_INITIALIZER = "weights = tf.Variable(tf.zeros([3]))  # has its value at once"

# A new name for the same call, which can take the old one's place in the student's line.
RENAMED = {
    "random_normal": "tf.random.normal",
    "random_uniform": "tf.random.uniform",
    "truncated_normal": "tf.random.truncated_normal",
    "random_shuffle": "tf.random.shuffle",
    "set_random_seed": "tf.random.set_seed",
    "log": "tf.math.log",
    "ceil": "tf.math.ceil",
    "random_crop": "tf.image.random_crop",
    "read_file": "tf.io.read_file",
    "image.resize_images": "tf.image.resize",
    "matrix_inverse": "tf.linalg.inv",
    "is_nan": "tf.math.is_nan",
    "div": "tf.divide",
    "mul": "tf.multiply",
    "sub": "tf.subtract",
    "pack": "tf.stack",
    "arg_max": "tf.argmax",
    "squared_difference": "tf.math.squared_difference",
    "confusion_matrix": "tf.math.confusion_matrix",
    "nn.softmax_cross_entropy_with_logits_v2": "tf.nn.softmax_cross_entropy_with_logits",
}
NOT_IN_COMPAT_V1 = {
    "contrib",
    "examples",
    "layers",
    "nn.rnn_cell",
    "keras.backend.get_session",
    "keras.backend.set_session",
    "mul",
    "sub",
    "pack",
}
TODAY = {
    "placeholder": "outputs = model(features)  # pass the array itself",
    "Session": _NO_SESSION,
    "InteractiveSession": _NO_SESSION,
    "global_variables_initializer": _NO_INITIALIZER,
    "initialize_all_variables": _NO_INITIALIZER,
    "get_variable": _NO_INITIALIZER,
    "variable_scope": "layer = keras.layers.Dense(10)  # a layer owns its variables",
    "reset_default_graph": "keras.backend.clear_session()",
    "get_default_graph": "step = tf.function(step)  # builds a graph of its own",
    "to_float": "tf.cast(x, tf.float32)",
    "to_int32": "tf.cast(x, tf.int32)",
    "assign": "variable.assign(value)",
    "assign_add": "variable.assign_add(value)",
    "trainable_variables": "model.trainable_variables",
    "placeholder_with_default": "outputs = model(features, training=False)",
    "enable_eager_execution": "nothing, since TensorFlow 2 runs eagerly from the start",
    "disable_v2_behavior": _NO_SESSION,
    "keras.backend.get_session": _NO_SESSION,
    "keras.backend.set_session": _NO_SESSION,
    "summary.merge_all": 'tf.summary.scalar("loss", loss, step=step)',
    "data.make_one_shot_iterator": "for batch in dataset: ...",
    "data.make_initializable_iterator": "for batch in dataset: ...",
    "train.exponential_decay": "keras.optimizers.schedules.ExponentialDecay(0.1, 1000, 0.9)",
    "train.batch": "tf.data.Dataset.from_tensor_slices(rows).batch(32)",
    "train.shuffle_batch": "tf.data.Dataset.from_tensor_slices(rows).shuffle(1000).batch(32)",
    "nn.rnn_cell": "outputs = keras.layers.LSTM(32)(sequences)",
    "nn.dynamic_rnn": "outputs = keras.layers.LSTM(32)(sequences)",
    "logging": 'tf.get_logger().setLevel("ERROR")',
    "ConfigProto": 'tf.config.list_physical_devices("GPU")  # settings are under tf.config',
    "train.Saver": 'model.save("model.keras")',
    "summary.FileWriter": 'writer = tf.summary.create_file_writer("logs")',
    "layers": 'outputs = keras.layers.Dense(10, activation="relu")(features)',
    "contrib": 'outputs = keras.layers.Dense(10, activation="relu")(features)',
    "examples": (
        "from course_utils import split\n"
        "(images, labels), _ = keras.datasets.mnist.load_data()\n"
        "mnist = split(images.reshape(-1, 784) / 255, labels)  # has .train.next_batch"
    ),
    **{
        f"train.{old}Optimizer": f"optimizer = keras.optimizers.{new}(0.01)"
        for old, new in _OPTIMIZERS.items()
    },
    **{old: f"{new}(...)" for old, new in RENAMED.items()},
}
KEYWORDS = {"keep_dims": "keepdims={}", "reduction_indices": "axis={}", "keep_prob": "rate=1 - {}"}
