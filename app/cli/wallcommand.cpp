#include "app/cli/command.h"

namespace gpuperch::cli {
namespace {

Result<void> runWall(Invocation &invocation)
{
    if (!invocation.arguments().isEmpty())
        return badInput(Tr::tr("wall takes no names. Choose its clusters with --context or --contexts."));
    return openWindow(invocation.options, {u"--wall"_s});
}

} // namespace

Command wallCommand()
{
    return {.name = u"wall"_s,
            .summary = Tr::tr("Fill the screen with the free GPUs, the queue and the alerts, for a room to read."),
            .run = runWall,
            .takesContexts = true};
}

} // namespace gpuperch::cli
