#include "core/ctf/worker.h"

#include <string_view>

namespace stallview {

bool isDecoderWorker(int argc, char** argv)
{
    return argc > 1 && std::string_view(argv[1]) == "--decoder-worker";
}

int runDecoderWorker()
{
    return 1;
}

} // namespace stallview
