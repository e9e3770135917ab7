#include "tests/support/test_registry.h"

/// Weak, so that the tests of widgets can bring their own.
[[gnu::weak]] int main(int argc, char** argv)
{
    return stallview::test::runTests(
        argc, argv, [](int& count, char** values) { return std::make_unique<QCoreApplication>(count, values); });
}
