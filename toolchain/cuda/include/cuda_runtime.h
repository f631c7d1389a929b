/* All of CUDA that a program sees. A .cu file has it without asking. */
#pragma once

/* Programs test for these names before they use the runtime's types. */
#define __CUDA_RUNTIME_H__
#define __DRIVER_TYPES_H__

#ifdef __CUDA__
/* First, as its declarations must precede the host's <cmath>. */
#include "math_functions.h"
#endif

#include "cuda_runtime_api.h"
#include "device_functions.h"
#include "device_launch_parameters.h"
#include "vector_functions.h"

#ifdef __cplusplus
#include "warploom/typed_calls.h"
#endif
