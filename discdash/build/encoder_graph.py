"""One RoBERTa layer with adapters as an ONNX graph. Every weight is an input, so it holds none."""

from pathlib import Path

import onnx

from discdash.pipeline.accurate.encoder import LINEAR_MAPS, NORMS


def _linear(name: str, source: str) -> str:
    return f"""
        {name}_low = Gemm<transB = 1>({source}, {name}_down)
        {name}_change = Gemm<transB = 1>({name}_low, {name}_up, {name}_bias)
        {name} = Gemm<transB = 1>({source}, {name}_weight, {name}_change)"""


def _by_head(name: str, order: str) -> str:
    return f"""{_linear(name, "states")}
        {name}_split = Reshape({name}, head_shape)
        {name}_heads = Transpose<perm = [{order}]>({name}_split)"""


def write_layer_graph(target: Path) -> None:
    inputs = [
        "float[n, w] states, float[n, n] barriers, int64[3] head_shape, float scale",
        *(
            f"float[?, ?] {name}_{part}"
            for name in LINEAR_MAPS
            for part in ("weight", "down", "up")
        ),
        *(f"float[?] {name}_bias" for name in (*LINEAR_MAPS, *NORMS)),
        *(f"float[?] {name}_weight" for name in NORMS),
    ]
    model = onnx.parser.parse_model(f"""
        <ir_version: 9, opset_import: ["" : 20]>
        layer ({", ".join(inputs)}) => (float[n, w] result) {{
            {_by_head("query", "1, 0, 2")}
            {_by_head("key", "1, 2, 0")}
            {_by_head("value", "1, 0, 2")}
            scaled = Mul(query_heads, scale)
            matches = MatMul(scaled, key_heads)
            allowed = Add(matches, barriers)
            attention = Softmax(allowed)
            gathered = MatMul(attention, value_heads)
            regrouped = Transpose<perm = [1, 0, 2]>(gathered)
            joined = Flatten(regrouped)
            {_linear("mix", "joined")}
            mixed = Add(mix, states)
            middle = LayerNormalization(mixed, first_norm_weight, first_norm_bias)
            {_linear("widen", "middle")}
            active = Gelu(widen)
            {_linear("narrow", "active")}
            summed = Add(narrow, middle)
            result = LayerNormalization(summed, second_norm_weight, second_norm_bias)
        }}""")
    onnx.checker.check_model(model)
    target.write_bytes(model.SerializeToString())
