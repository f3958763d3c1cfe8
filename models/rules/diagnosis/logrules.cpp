#include "models/rules/diagnosis/logrules.h"

#include "base/plainlog.h"
#include "base/text.h"
#include "models/rules/input/outputnote.h"

#include <QRegularExpression>

#include <ranges>

namespace gpuperch {

namespace {

constexpr qsizetype excerptLines = 8;

struct LogRule
{
    QRegularExpression pattern;
    LogFinding finding;
};

const QList<LogRule> &logRules()
{
    static const QList<LogRule> rules{
        {QRegularExpression(
             uR"((CUDA|HIP)( error:)? out of memory|CUDA_ERROR_OUT_OF_MEMORY|CUBLAS_STATUS_ALLOC_FAILED)"
             uR"(|OOM when allocating .*GPU|RESOURCE_EXHAUSTED: Out of memory while trying to allocate)"_s),
         {Reason::GPUOutOfMemory,
          Tr::tr("The GPU ran out of memory; a smaller batch may fit."),
          {Remedy::EditCommand}}},
        {QRegularExpression(
             uR"((worker|DataLoader).*[Bb]us error|[Bb]us error.*(worker|shared memory|shm))"
             uR"(|(insufficient|out of) shared memory|unable to write to file </torch_|/dev/shm.*No space left)"_s),
         {Reason::SharedMemory,
          Tr::tr("It most likely ran out of shared memory (/dev/shm)."),
          {Remedy::EnlargeSharedMemory}}},
    };
    return rules;
}

// A program may get over a lack of memory, and die of something else later. Some errors only echo an earlier one.
bool isErrorOfItsOwn(const QString &line)
{
    static const QRegularExpression error(uR"(^(\[rank\d+\]: )?[\w.]+(Error|Exception): )"_s);
    static const QRegularExpression echo(
        uR"(ChildFailedError|ProcessExitedException|DistBackendError|DataLoader worker|Connection (closed|reset)|Empty)"_s);
    return error.match(line).hasMatch() && !echo.match(line).hasMatch();
}

} // namespace

LogFinding readFailureLog(const QByteArray &tail)
{
    QStringList lines = plainLog(tail).split(u'\n', Qt::SkipEmptyParts);
    lines.removeIf(
        [](const QString &line) { return offsetInOutputNote(line.toUtf8()) || offsetInEndNote(line.toUtf8()); });
    for (QString &line : lines)
        line.truncate(400);
    for (const QString &line : std::views::reverse(lines)) {
        for (const auto &[pattern, finding] : logRules()) {
            if (pattern.match(line).hasMatch())
                return {finding.reason, finding.message, finding.remedy, line};
        }
        if (isErrorOfItsOwn(line))
            break;
    }
    return {.excerpt = lines.last(std::min(lines.size(), excerptLines)).join(u'\n')};
}

} // namespace gpuperch
