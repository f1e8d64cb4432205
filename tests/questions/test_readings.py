"""From a question to its readings, without a browser. "? word" is one that could not be used."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.support import export, unavailable

READINGS = {
    "ggml_cuda_compute_forward: MUL_MAT failed\nROCm error: invalid device function": [
        "op MUL_MAT ROCm"
    ],
    "load_backend: loaded RPC backend\nggml_vulkan: Error: Missing op: REPEAT for f16 to f16": [
        "op REPEAT any.type=f16 Vulkan"
    ],
    "flash attention is not supported, falling back to CPU": ["op FLASH_ATTN_EXT"],
    "is IM2COL_BACK supported on CUDA": ["op IM2COL_BACK CUDA"],
    "ggml_soft_max_ext_back metal": ["op SOFT_MAX_BACK Metal"],
    "ggml_rope_ext metal": ["op ROPE Metal"],
    "rope_fancy": ["? ROPE_FANCY"],
    "Is mul_mat_id supported on Vulkan (AMD)?": ["op MUL_MAT_ID Vulkan"],
    "KV cache q4_1 on CUDA (RTX 3090)": ["cache type_K=q4_1 type_V=q4_1 CUDA"],
    "what does q4_K mean": ["type q4_K"],
    "my log says q4_0 is not supported on opencl": ["type q4_0 OpenCL"],
    "IQ3_M vulkan": ["quant IQ3_M Vulkan"],
    "gpt-oss-20b sycl": ["model gpt-oss-20b SYCL"],
    "will qwen3 8b q4_0 run on my RTX 4090": ["model qwen3-8b Q4_0 CUDA"],
    "whisper cann": ["backend CANN", "? whisper"],
    "vulkan or sycl": ["compare Vulkan SYCL"],
    "fp16 matmul on mac": ["op MUL_MAT type_a=f16 Metal"],
    "rmsnorm arc": ["op RMS_NORM SYCL", "op RMS_NORM Vulkan"],
    "ggml_vulkan: Error: Missing op: ADD for f16 and f32 to f16": ["op ADD Vulkan unknown"],
    "only F32/F16 for GGML_OP_REPEAT on CUDA": [
        "op REPEAT any.type=f32 CUDA",
        "op REPEAT any.type=f16 CUDA",
    ],
    "ggml_cuda_cpy_fn: unsupported type combination (q4_0 to f32)": [
        "op CPY type_src=q4_0 type_dst=f32 CUDA"
    ],
    "warmup: flash attention not supported by CUDA0\nwarmup: dst: type = f32, ne = [88 16 577 1]": [
        "op FLASH_ATTN_EXT hsk=88 CUDA"
    ],
    "ggml_vulkan: Error: Missing op: ARANGE\nggml_vulkan: Error: Missing op: LOG": [
        "op ARANGE Vulkan",
        "op LOG Vulkan",
    ],
    "20779": ["pr"],
}


@pytest.fixture(scope="module")
def readings(renamed_sample, tmp_path_factory):
    if not (node := shutil.which("node")):
        unavailable("node is not on PATH")
    assets = (
        export(renamed_sample, tmp_path_factory.mktemp("questions") / "out") / "assets/opsatlas"
    )
    command = [node, Path(__file__).with_name("read.mjs"), assets]
    found = subprocess.check_output(command, input=json.dumps([*READINGS]), text=True)
    return dict(zip(READINGS, json.loads(found), strict=True))


@pytest.mark.parametrize("question", READINGS)
def test_how_a_question_is_read(readings, question):
    assert readings[question] == READINGS[question]
