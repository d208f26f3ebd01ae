"""Build an ONNX graph node by node, writing large weights straight to a file beside it."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray
from onnx import NodeProto, TensorProto, helper, numpy_helper

ALIGNMENT = 2**16  # lets ONNX Runtime map the file on every system

Shape = list[int | str]


class Graph:
    def __init__(self, weights: BinaryIO) -> None:
        self._weights = weights
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []

    def op(self, kind: str, *inputs: str, name: str = "", **attributes: Any) -> str:
        """Add a node, and return the name of its output."""
        return self.ops(kind, 1, *inputs, name=name, **attributes)[0]

    def ops(self, kind: str, count: int, *inputs: str, name: str = "", **attributes: Any) -> list[str]:
        """Add a node with several outputs."""
        outputs = [name or f"{kind}_{len(self._nodes)}_{number}" for number in range(count)]
        self._nodes.append(helper.make_node(kind, inputs, outputs, **attributes))
        return outputs

    def integers(self, *values: int) -> str:
        return self.constant(np.array(values, np.int64))

    def reshape(self, value: str, *shape: int) -> str:
        return self.op("Reshape", value, self.integers(*shape))

    def constant(self, array: NDArray[Any]) -> str:
        name = f"constant_{len(self._constants)}"
        if array.nbytes < ALIGNMENT:
            self._constants.append(numpy_helper.from_array(array, name))
            return name
        self._weights.write(bytes(-self._weights.tell() % ALIGNMENT))
        place = {
            "location": Path(self._weights.name).name,
            "offset": self._weights.tell(),
            "length": array.nbytes,
        }
        self._weights.write(np.ascontiguousarray(array).data)
        tensor = TensorProto(name=name, dims=array.shape, data_location=TensorProto.EXTERNAL)
        tensor.data_type = helper.np_dtype_to_tensor_dtype(array.dtype)
        for key, value in place.items():
            tensor.external_data.add(key=key, value=str(value))
        self._constants.append(tensor)
        return name

    def save(self, path: Path, floats: Mapping[str, Shape], integers: Mapping[str, Shape], outputs: list[str]) -> None:
        """Write the graph, given the shapes of its float and integer inputs."""
        describe = helper.make_tensor_value_info
        inputs = [describe(name, TensorProto.FLOAT, shape) for name, shape in floats.items()]
        inputs += [describe(name, TensorProto.INT64, shape) for name, shape in integers.items()]
        results = [describe(name, TensorProto.FLOAT, None) for name in outputs]
        graph = helper.make_graph(self._nodes, path.stem, inputs, results, self._constants)
        opsets = [helper.make_opsetid("", 23), helper.make_opsetid("com.microsoft", 1)]
        path.write_bytes(helper.make_model(graph, opset_imports=opsets, ir_version=11).SerializeToString())
