#include "models/formats/imports/pipelines.h"

#include "base/text.h"
#include "models/domain/board.h"
#include "models/rules/input/logdir.h"

#include <QRegularExpression>

namespace gpuperch {

namespace {

constexpr qsizetype maxBoards = 20;

// Pipelines often write the template as a string, and some encode that string once more.
Result<Json> templateFrom(Json value)
{
    for (int layer = 0; layer < 2 && value.is_string() && !asText(value).isEmpty(); ++layer) {
        const auto parsed = parseJsonDocuments(u'[' + asText(value) + u']');
        if (!parsed)
            return badInput(Tr::tr("pod_template_spec: %1").arg(parsed.error().message));
        value = valueAt(parsed->first(), "0");
    }
    if (!value.is_null() && !(value.is_string() && asText(value).isEmpty()) && !valueAt(value, "spec").is_object())
        return badInput(Tr::tr("pod_template_spec must be an object with a “spec”."));
    return asObject(value);
}

Result<void> addSource(BoardSpec &board, const QString &text)
{
    static const QRegularExpression parts(uR"(\A(?:([\w.-]+):)?(\w+)://(([^/]*)/?(.*))\z)"_s);
    const QRegularExpressionMatch match = parts.match(text);
    const QString scheme = match.captured(2).toLower();
    if (!match.hasMatch() || scheme == u"file") {
        return badInput(
            Tr::tr("“%1” is a path inside a pod's own file system, which no TensorBoard can see. Logs must be "
                   "on shared storage: a volume (volume://NAME/PATH) or a bucket (s3://, gs://, minio://).")
                .arg(oneLine(text, 200)));
    }

    BoardSource source{.run = match.hasCaptured(1) ? match.captured(1) : u"Series%1"_s.arg(board.sources.size() + 1)};
    if (scheme == u"volume") {
        source.kind = BoardSource::TemplateVolume;
        source.name = match.captured(4);
        source.path = match.captured(5);
        if (source.name.isEmpty() || source.path.split(u'/').contains(u".."))
            return badInput(Tr::tr("Write “%1” as volume://NAME/PATH, with no “..” in the path.").arg(text));
    } else {
        board.usesPipelineStore |= scheme == u"minio";
        source.kind = BoardSource::Bucket;
        source.name = (scheme == u"minio" ? u"s3"_s : scheme) + "://"_L1 + match.captured(3);
    }
    if (const QString fault = logDirTextFault(source.kind == BoardSource::Bucket ? source.name : source.path);
        !fault.isEmpty())
        return badInput(fault);
    board.sources.append(source);
    return {};
}

Result<BoardSpec> boardFrom(const Json &output)
{
    const Result<Json> podTemplate = templateFrom(valueAt(output, "pod_template_spec"));
    if (!podTemplate)
        return failure(podTemplate.error());
    BoardSpec board{.image = textAt(output, "image").trimmed(), .podTemplate = *podTemplate};
    for (const QString &text : textAt(output, "source").split(u',')) {
        const Result<void> added = text.trimmed().isEmpty() ? Result<void>() : addSource(board, text.trimmed());
        if (!added)
            return failure(added.error());
    }
    if (board.sources.isEmpty())
        return badInput(Tr::tr("It needs a “source”, such as volume://logs/run-7."));
    return board;
}

} // namespace

Result<ImportedFile> readPipelineMetadata(const Json &metadata)
{
    ImportedFile file{ImportedFile::Boards};
    const JsonArray outputs = arrayAt(metadata, "outputs");
    for (qsizetype index = 0; index < std::ssize(outputs); ++index) {
        const QString type = textAt(itemOf(outputs, index), "type").trimmed();
        if (type.toLower() != u"tensorboard") {
            file.line.warnings.append(
                Tr::tr("Skipped output %1, which is of type “%2”.").arg(QString::number(index + 1), type));
            continue;
        }
        const Result<BoardSpec> board = boardFrom(itemOf(outputs, index));
        if (!board)
            return badInput(Tr::tr("Output %1: %2").arg(QString::number(index + 1), board.error().message));
        file.boards.append(*board);
    }
    if (file.boards.isEmpty())
        return badInput(Tr::tr("“outputs” must be a list with at least one output of type “tensorboard”."));
    if (file.boards.size() > maxBoards)
        return badInput(Tr::tr("It asks for more than %1 TensorBoards. Remove some.").arg(maxBoards));
    return file;
}

} // namespace gpuperch
