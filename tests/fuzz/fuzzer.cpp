// libFuzzer's entry points. `fuzzer --target=NAME CORPUS` puts the target's seeds into the folder and starts.

#include "core/load/workers.h"
#include "tests/support/fuzz_targets.h"
#include "tests/support/test_data.h"

namespace {
stallview::test::FuzzTarget chosenTarget = nullptr;
}

extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv)
{
    using namespace stallview;
    if (const std::optional<int> status = load::runIfWorker(*argc, *argv))
        std::_Exit(*status);
    const QString name = *argc > 2 ? QString((*argv)[1]).section('=', 1) : QString();
    if (!test::fuzzTargets().contains(name)) {
        std::puts("Usage: fuzzer --target=NAME CORPUS [LIBFUZZER_OPTION...]\nTargets:");
        for (const auto& [known, target] : test::fuzzTargets())
            std::printf("  %s\n", qPrintable(known));
        std::exit(2);
    }
    chosenTarget = test::fuzzTargets().at(name);
    int number = 0;
    for (const QByteArray& seed : test::fuzzSeeds(name))
        test::writeFile(QString((*argv)[2]) + "/seed-" + QString::number(++number), seed);
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size)
{
    chosenTarget(QByteArray::fromRawData(data, qsizetype(size)));
    return 0;
}
