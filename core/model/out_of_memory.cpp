#include "core/model/out_of_memory.h"

#include <QException>

#include <new>
#include <system_error>

namespace stallview {

std::optional<Error> catchOutOfMemory(const std::function<void()>& work)
{
    try {
        work();
        return std::nullopt;
    } catch (const std::bad_alloc&) {
        return Error{"there is not enough memory"};
    } catch (const std::system_error& refusal) {
        return Error{QStringLiteral("the system refused a thread or memory (%1)").arg(refusal.what())};
    } catch (const QUnhandledException& fromAnotherThread) {
        return catchOutOfMemory([&] { std::rethrow_exception(fromAnotherThread.exception()); });
    }
}

} // namespace stallview
