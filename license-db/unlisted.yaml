# Licences that SPDX does not list, and that are known by name. Each key follows `LicenseRef-licit-`.
# `names` are written as in aliases.yaml. A name with no word for "licence" in it counts only in a licence field,
# or right beside such a word. An address counts if it holds one of `addresses`.

llama:
  name: Llama Community License
  category: restricted
  names: ["(Meta|) Llama (2|3|3.1|3.2|3.3|4|) (Community License|Community License Agreement|License|Acceptable Use Policy)", "llama (2|3|3.1|3.2|3.3|4)"]
  addresses: [llama.com/llama, llama.meta.com/llama, ai.meta.com/llama/license]
gemma:
  name: Gemma Terms of Use
  category: restricted
  names: ["Gemma (Terms of Use|Terms|License|Prohibited Use Policy)", gemma]
  addresses: [ai.google.dev/gemma/terms]
rail:
  name: Responsible AI License (RAIL or OpenRAIL)
  category: restricted
  names:
    - "(CreativeML|BigScience|BigCode|) (OpenRAIL|Open RAIL) (M|S|D|) (License|)"
    - "(BigScience|) (BLOOM|) RAIL (M|S|D|) License"
    - "BigScience (BLOOM|) RAIL"
    - "(Open|) Responsible AI License"
  addresses: [licenses.ai/]
model-terms:
  name: The terms of another AI model's maker
  category: restricted
  names:
    - "(Tongyi|) (Qianwen|Qwen) (Research|) License (Agreement|)"
    - "(DeepSeek|Yi|GLM|ChatGLM|Hunyuan|Baichuan|MiniMax) (Model|Models|Community) License (Agreement|)"
    - "(TII|) Falcon (LLM|180B TII|TII) License"
    - "Stability AI (Community|Noncommercial|Noncommercial Research Community) License"
    - "Mistral (AI|) (Research|Nonproduction) License"
    - "NVIDIA (Open Model|Community Model|Source Code|AI Foundation Models Community) License"
    - "Apple (ML Research|Machine Learning Research) (Model|) License"
    - "(apple amlr|deepfloyd if license|fair noncommercial research license|Databricks Open Model License|Coqui Public Model License)"
polyform-shield:
  name: PolyForm Shield License
  category: source-available
  names: ["PolyForm (Shield|Defensive) (License|)"]
  addresses: [polyformproject.org/licenses/shield, polyformproject.org/licenses/defensive]
polyform-perimeter:
  name: PolyForm Perimeter License
  category: source-available
  names: ["PolyForm (Perimeter|Noncompete) (License|)"]
  addresses: [polyformproject.org/licenses/perimeter]
polyform-internal-use:
  name: PolyForm Internal Use License
  category: restricted
  names: ["PolyForm Internal Use (License|)"]
  addresses: [polyformproject.org/licenses/internal-use]
polyform-strict:
  name: PolyForm Strict License
  category: restricted
  names: ["PolyForm Strict (License|)"]
  addresses: [polyformproject.org/licenses/strict]
polyform-free-trial:
  name: PolyForm Free Trial License
  category: restricted
  names: ["PolyForm Free Trial (License|)"]
  addresses: [polyformproject.org/licenses/free-trial]
prosperity:
  name: Prosperity Public License
  category: restricted
  names: ["Prosperity (Public|) License"]
  addresses: [prosperitylicense.com/]
source-available:
  name: A vendor's source-available licence
  category: source-available
  names:
    - "(Confluent|CockroachDB|Cockroach|Timescale|Redpanda|MariaDB|Camunda) Community License (Agreement|)"
    - "(Redis|) Source Available License (Agreement|)"
    - "Fair (Source|Core) License"
    - "(Timescale License|Amazon Software License|Microsoft Reference Source License|Elastic License Agreement|RSAL)"
  addresses: [confluent.io/confluent-community-license, aws.amazon.com/asl, fcl.dev/]
