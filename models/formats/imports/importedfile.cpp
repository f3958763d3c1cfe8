#include "models/formats/imports/importedfile.h"

#include "base/inputlimits.h"
#include "base/jsonlimits.h"
#include "base/syntaxhint.h"
#include "base/text.h"
#include "base/yamlreader.h"
#include "models/formats/imports/pastedcommand.h"
#include "models/formats/imports/pipelines.h"
#include "models/formats/imports/servicespec.h"
#include "models/formats/imports/submarine.h"
#include "models/formats/imports/templateformat.h"

#include <QFile>
#include <QRegularExpression>
#include <QStringConverter>
#include <QStringDecoder>

#include <sstream>

namespace gpuperch {

namespace {

constexpr qint64 maxFileMebibytes = 4;
// For the description of one job, whose every part is checked against the others.
constexpr qsizetype maxDescriptionKibibytes = 256;
constexpr qsizetype maxDescriptionValues = 5000;

Error syntaxError(const QByteArray &bytes, qsizetype offset, const QString &cause)
{
    const QString before = QString::fromUtf8(bytes.left(offset));
    const qsizetype column = std::max<qsizetype>(before.size() - before.lastIndexOf(u'\n') - 1, 1);
    const qsizetype line = before.count(u'\n') + 1;
    return {
        Error::BadInput,
        Tr::tr("Not valid JSON at line %1, column %2: %3.").arg(QString::number(line), QString::number(column), cause)
            + syntaxHint(QString::fromUtf8(bytes), line)};
}

// The library's message goes on to quote the text, which may hold a password.
QString causeOf(const Json::parse_error &error)
{
    return QString::fromUtf8(error.what()).section(" - "_L1, 1).section("; last read"_L1, 0, 0);
}

Result<ImportedFile> importTemplate(const Json &root)
{
    return readTemplate(root).and_then([](const SubmitLine &line) {
        return checkJsonLimits(line.spec.origin.value_or(Origin()).text.toUtf8(), maxValuesInFile).map([&line] {
            return ImportedFile{ImportedFile::Command, line};
        });
    });
}

// The example in Pipelines' own manual has comments. With them it is not JSON, but it is YAML.
Result<QList<Json>> parseWithComments(const QString &text)
{
    static const QRegularExpression comment(uR"((^|\s)#)"_s);
    Result<QList<Json>> documents = parseJsonDocuments(text);
    if (documents || !text.contains(uR"("outputs")"_s) || !text.contains(comment))
        return documents;
    const Result<YamlFile> file = readYaml(text.toUtf8(), YamlTyping::Kubectl);
    return file ? file->documents : documents;
}

bool isPythonPipeline(const QString &text)
{
    static const QRegularExpression import(uR"(^(import|from) kfp\b)"_s, QRegularExpression::MultilineOption);
    return text.contains(import);
}

bool mentionsKey(const QString &text, const QString &key)
{
    return text.contains(u'"' + key + u'"');
}

} // namespace

Result<void> checkDescriptionSize(const QString &text)
{
    if (text.size() <= maxDescriptionKibibytes * 1024)
        return {};
    return badInput(Tr::tr("It is too long; the limit for a command, an experiment or a pipeline's metadata is %1 KiB. "
                           "Put long texts in a file on a volume.")
                        .arg(maxDescriptionKibibytes));
}

Result<QString> readImportFile(const QString &path)
{
    QFile file(path);
    // Through stdin itself, Qt would read only what a pipe holds at that moment.
    if (!(path == u"-" ? file.open(fileno(stdin), QIODevice::ReadOnly) : file.open(QIODevice::ReadOnly)))
        return badInput(Tr::tr("Cannot read it: %1. Check the path.").arg(file.errorString()));
    constexpr qint64 maxBytes = maxFileMebibytes * 1024 * 1024;
    const QByteArray bytes = file.read(maxBytes + 1);
    if (bytes.size() > maxBytes)
        return badInput(Tr::tr("It is larger than %1 MiB. Check the path, or split the file.").arg(maxFileMebibytes));

    QStringDecoder decode(QStringConverter::encodingForData(bytes).value_or(QStringConverter::Utf8));
    QString text = decode(bytes);
    if (decode.hasError() || text.contains(QChar::Null))
        return badInput(Tr::tr("It is not UTF-8 text. Save it as UTF-8."));
    return text.replace("\r\n"_L1, "\n"_L1).replace(u'\r', u'\n');
}

Result<ImportedFile> recogniseImport(const QString &text)
{
    if (isPastedCommand(text))
        return parsePastedCommand(text).map(
            [](const SubmitLine &line) { return ImportedFile{ImportedFile::Command, line}; });
    if (isPythonPipeline(text))
        return badInput(Tr::tr("It is a pipeline's Python source, which gpuperch does not run. For its TensorBoard, "
                               "import the mlpipeline-ui-metadata.json that one of its steps writes. To run a script "
                               "as a job, use “gpuperch run”."));
    // A file with a syntax error is told by its words, so that it still gets the error of its own format.
    const Result<QList<Json>> documents = parseWithComments(text);
    const bool isTemplate = mentionsKey(text, QLatin1StringView(templateFormat.versionKey));
    const bool isManifest = documents ? !valueAt(documents->value(0), "apiVersion").is_null()
                                      : !isTemplate && text.contains("apiVersion"_L1);
    const bool isService = !isTemplate && mentionsKey(text, u"components"_s) && text.trimmed().startsWith(u'{');
    if (isManifest || !(isTemplate || isService || mentionsKey(text, u"meta"_s) || mentionsKey(text, u"outputs"_s)))
        return ImportedFile();
    if (!documents)
        return failure(documents.error());
    if (documents->size() != 1 || !documents->first().is_object())
        return badInput(Tr::tr("It must hold exactly one JSON object. Import each from a file of its own."));
    const Json root = asObject(documents->first());
    if (isTemplate)
        return importTemplate(root);
    return checkDescriptionSize(text)
        .and_then([&text] { return checkJsonLimits(text.toUtf8(), maxDescriptionValues); })
        .and_then([&root]() -> Result<ImportedFile> {
            if (hasMember(root, "outputs"))
                return readPipelineMetadata(root);
            return hasMember(root, "components") ? readServiceSpecification(root) : readExperiment(root);
        });
}

Result<QList<Json>> parseJsonDocuments(const QString &text)
{
    const QByteArray bytes = text.toUtf8();
    if (const Result<void> fits = checkJsonLimits(bytes, maxValuesInFile); !fits)
        return failure(fits.error());
    QList<Json> documents;
    std::istringstream stream(bytes.toStdString());
    while ((stream >> std::ws).good()) {
        const qsizetype start = stream.tellg();
        try {
            stream >> documents.emplace_back();
        } catch (const Json::parse_error &error) {
            return failure(syntaxError(bytes, start + static_cast<qsizetype>(error.byte), causeOf(error)));
        } catch (const Json::out_of_range &) {
            return failure(syntaxError(bytes, stream.tellg(), Tr::tr("this number is too large")));
        }
    }
    return documents;
}

} // namespace gpuperch
