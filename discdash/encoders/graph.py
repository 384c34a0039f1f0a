"""One layer of RoBERTa as an ONNX graph that holds its weights, in single precision or 8 bits."""

from collections.abc import Mapping

import numpy as np
import onnx

from discdash.encoders.checkpoint import Checkpoint

Arrays = Mapping[str, np.ndarray]

PRODUCTS = {
    "qkv": ("attention.self.query", "attention.self.key", "attention.self.value"),
    "attention_out": ("attention.output.dense",),
    "ffn_in": ("intermediate.dense",),
    "ffn_out": ("output.dense",),
}
"""A layer's four matrix products, each with the linear maps that it computes at once."""

_NORMS = {"attention_norm": "attention.output.LayerNorm", "ffn_norm": "output.LayerNorm"}
_SMALLEST = 1e-5  # keeps a scale above zero where a row or a channel is all zeros
_CONSTANTS: dict[str, np.ndarray] = {
    "one_step": np.array(1 / 127, np.float32),
    "smallest": np.array(_SMALLEST, np.float32),
    "unit": np.array(1, np.float32),
    "zero_point": np.array(128, np.uint8),
    "last_axis": np.array([-1], np.int64),
}

_FLOAT_PRODUCT = """
    {0}_product = MatMul({0}_input, {0}_weight)
    {0} = Add({0}_product, {0}_bias)"""

# Each token is scaled to fill 8 bits by itself, so no other token changes how it is rounded.
_INTEGER_PRODUCT = """
    {0}_smooth = Mul({0}_input, {0}_smoothing)
    {0}_size = Abs({0}_smooth)
    {0}_largest = ReduceMax({0}_size, last_axis)
    {0}_range = Max({0}_largest, smallest)
    {0}_step = Mul({0}_range, one_step)
    {0}_steps = Div({0}_smooth, {0}_step)
    {0}_bytes = QuantizeLinear({0}_steps, unit, zero_point)
    {0}_product = com.microsoft.MatMulIntegerToFloat(
        {0}_bytes, {0}_weight, {0}_step, {0}_scale, zero_point)
    {0} = Add({0}_product, {0}_bias)"""

_LAYER = """
    <ir_version: 9, opset_import: ["" : 20, "com.microsoft" : 1]>
    layer (float[batch, length, {width}] states) => ({outputs}) {{
        qkv_input = Identity(states)
        {qkv}
        query, key, value = Split<axis = 2, num_outputs = 3>(qkv)
        attention_out_input = com.microsoft.MultiHeadAttention<num_heads = {heads}>(
            query, key, value)
        {attention_out}
        attended = Add(attention_out, states)
        ffn_in_input = LayerNormalization<epsilon = {epsilon:e}>(
            attended, attention_norm_weight, attention_norm_bias)
        {ffn_in}
        ffn_out_input = Gelu(ffn_in)
        {ffn_out}
        summed = Add(ffn_out, ffn_in_input)
        result = LayerNormalization<epsilon = {epsilon:e}>(summed, ffn_norm_weight, ffn_norm_bias)
    }}"""


def layer_graph(
    checkpoint: Checkpoint,
    layer: int,
    adapters: Arrays,
    activation_ranges: Arrays | None = None,
    with_inputs: bool = False,
) -> bytes:
    """A graph from `states` to `result`. `with_inputs` adds each product's input as an output."""
    prefix = f"encoder.layer.{layer}"
    arrays = {
        f"{norm}_{part}": checkpoint[f"{prefix}.{place}.{part}"]
        for norm, place in _NORMS.items()
        for part in ("weight", "bias")
    }
    for product, places in PRODUCTS.items():
        names = [f"{prefix}.{place}" for place in places]
        weight = np.concatenate([_merged(checkpoint, name, adapters) for name in names])
        arrays[f"{product}_bias"] = np.concatenate([checkpoint[f"{name}.bias"] for name in names])
        if activation_ranges is None:
            arrays[f"{product}_weight"] = weight.T
        else:
            parts = _quantized(weight, activation_ranges[f"{prefix}.{product}"])
            arrays |= {f"{product}_{part}": array for part, array in parts.items()}

    template = _FLOAT_PRODUCT
    if activation_ranges is not None:
        template = _INTEGER_PRODUCT
        arrays |= _CONSTANTS
    outputs = ["result"]
    if with_inputs:
        outputs += [f"{product}_input" for product in PRODUCTS]
    text = _LAYER.format(
        width=checkpoint.config["hidden_size"],
        heads=checkpoint.config["num_attention_heads"],
        epsilon=checkpoint.config["layer_norm_eps"],
        outputs=", ".join(f"float[batch, length, ?] {name}" for name in outputs),
        **{product: template.format(product) for product in PRODUCTS},
    )
    model = onnx.parser.parse_model(text)
    for name, array in arrays.items():
        model.graph.initializer.append(onnx.numpy_helper.from_array(array, name))
    return model.SerializeToString()


def _merged(checkpoint: Checkpoint, name: str, adapters: Arrays) -> np.ndarray:
    weight = checkpoint[f"{name}.weight"]
    if f"{name}.up" not in adapters:
        return weight
    # In double precision, so that the weights round to the same integers on every machine.
    change = adapters[f"{name}.up"].astype(float) @ adapters[f"{name}.down"].astype(float)
    change += weight
    return change.astype(np.float32)


def _quantized(weight: np.ndarray, input_range: np.ndarray) -> dict[str, np.ndarray]:
    """A matrix of outputs by inputs as integers, with one scale per output.

    A few input channels are far larger than the rest. SmoothQuant (Xiao et al. 2023) divides each
    channel by a factor and multiplies its weights by it, so that both sides round well.
    """
    weight_range = np.abs(weight).max(axis=0)
    input_range = input_range.astype(np.float32)
    factors = np.sqrt(np.maximum(input_range, _SMALLEST) / np.maximum(weight_range, _SMALLEST))
    smooth = weight * factors
    # Without VNNI, x86 adds the products of two adjacent inputs in 16 bits, which saturate. They
    # cannot if the two weights add up to at most 128, so every processor gives the exact sum.
    pairs = smooth[:, :-1] + smooth[:, 1:]
    largest = np.maximum(np.abs(smooth).max(axis=1), np.abs(pairs).max(axis=1))
    scale = np.maximum(largest, _SMALLEST) / 127
    smooth /= scale[:, None]
    return {"weight": np.rint(smooth).astype(np.int8).T, "scale": scale, "smoothing": 1 / factors}
