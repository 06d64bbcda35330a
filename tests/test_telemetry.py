import os
import subprocess
import sys


def test_the_model_hub_sends_no_telemetry():
    environment = {name: value for name, value in os.environ.items() if "TELEMETRY" not in name}
    code = "import sentcore, huggingface_hub.constants as hub; print(hub.HF_HUB_DISABLE_TELEMETRY)"
    assert subprocess.check_output([sys.executable, "-c", code], env=environment, text=True) == "True\n"
