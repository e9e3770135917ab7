#pragma once

#include "tests/support/kernel_script.h"
