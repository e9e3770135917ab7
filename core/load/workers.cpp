#include "core/load/workers.h"

#include "core/ctf/worker/worker.h"
#include "core/ftrace/dat_worker.h"

namespace stallview::load {

std::optional<int> runIfWorker(int argc, char** argv)
{
    if (ftrace::isDatWorker(argc, argv))
        ftrace::runDatWorker(argv[2]);
    return ctf::isDecoderWorker(argc, argv) ? std::optional(ctf::runDecoderWorker()) : std::nullopt;
}

} // namespace stallview::load
