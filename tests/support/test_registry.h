#pragma once

#include <QObject>
#include <QTest>

#include <functional>

namespace stallview::test {

bool registerTest(const char* sourceFile, std::function<std::unique_ptr<QObject>()> create);

/// The body of a test program: runs the test that the first argument names, or all of them.
/// Settings, caches and user data go to a temporary folder.
int runTests(int argc, char** argv, const std::function<std::unique_ptr<QCoreApplication>(int&, char**)>& makeApp);

} // namespace stallview::test

/// Ends a file NAME_test.cpp, before its `#include "NAME_test.moc"`.
#define STALLVIEW_TEST(Class)                                                                                          \
    const bool registered##Class = stallview::test::registerTest(__FILE__, [] { return std::make_unique<Class>(); });
