#include "k8s/manifests/manifestimport.h"

#include "base/json.h"
#include "base/yamlreader.h"
#include "k8s/manifests/manifests.h"
#include "k8s/objects/labels.h"
#include "k8s/objects/metadata.h"
#include "models/formats/imports/importedfile.h"

#include <QRegularExpression>
#include <QSet>

namespace gpuperch::k8s {
namespace {

constexpr qsizetype maxObjects = 1000;
constexpr qsizetype maxQuoteProblems = 10;

// As kubectl does, takes a text that starts with a brace for JSON first, and for YAML if it is not.
Result<YamlFile> readDocuments(const QString &text)
{
    std::optional<Error> jsonError;
    if (QStringView(text).trimmed().startsWith(u'{')) {
        const Result<QList<Json>> documents = parseJsonDocuments(text);
        if (documents)
            return YamlFile{*documents};
        if (text.contains(uR"("apiVersion")"_s))
            jsonError = documents.error();
    }
    return readYaml(text.toUtf8(), YamlTyping::Kubectl).map_error([&jsonError](const Error &error) {
        return jsonError.value_or(Error{Error::BadInput, Tr::tr("Not valid YAML %1").arg(error.message)});
    });
}

bool mustBeText(const TypedScalar &scalar)
{
    static const QRegularExpression places(
        uR"((^|\n)(env\nvalue|(initC|c)ontainers\n(command|args)|(metadata\n(labels|annotations)|nodeSelector|matchLabels)\n.*)\z|\A(data|stringData)\n.*\z)"_s);
    return places.match(scalar.keys.join(u'\n')).hasMatch();
}

// Sending the value as text instead would send "true" for "on", and "0.0003" for "3e-4".
void demandQuotes(const QString &text, QList<TypedScalar> scalars, Plan &plan)
{
    scalars.removeIf(std::not_fn(mustBeText));
    for (const TypedScalar &scalar : scalars.mid(0, maxQuoteProblems)) {
        // The value is not repeated, since it may be a password.
        plan.problems.append({Field::None, Tr::tr("Line %1: YAML reads the value of “%2” as a number or a truth value, "
                                                  "but text is needed there. Put it in quotes.")
                                               .arg(QString::number(scalar.line), scalar.keys.last())});
    }
    const QByteArray bytes = text.toUtf8();
    QByteArray mended;
    qsizetype copied = 0;
    for (const TypedScalar &scalar : std::as_const(scalars)) {
        // With an anchor or a tag before it, the place is not the value's own.
        if (bytes.mid(scalar.offset, scalar.text.size()) != scalar.text)
            return;
        mended += bytes.sliced(copied, scalar.offset - copied) + '"' + scalar.text + '"';
        copied = scalar.offset + scalar.text.size();
    }
    if (copied > 0)
        plan.mendedText = QString::fromUtf8(mended + bytes.sliced(copied));
}

void flatten(const Json &document, QList<Json> &objects)
{
    if (textAt(document, "kind").endsWith("List"_L1) && valueAt(document, "items").is_array()) {
        for (const auto &item : arrayAt(document, "items"))
            flatten(item, objects);
    } else if (!document.is_null()) {
        objects.append(document);
    }
}

// Only for the preview's sake: the server ignores the namespace of any other such kind.
bool hasNoNamespace(const QString &kind)
{
    static const QStringList kinds =
        u"Namespace PersistentVolume StorageClass PriorityClass CustomResourceDefinition ClusterRole "
        u"ClusterRoleBinding "
        u"RuntimeClass DeviceClass ClusterQueue ResourceFlavor WorkloadPriorityClass AdmissionCheck Cohort Topology "
        u"Queue ClusterTrainingRuntime ClusterWorkflowTemplate"_s.split(u' ');
    return kinds.contains(kind);
}

Result<Json> placed(Json object, const QString &nameSpace, bool isDemanded)
{
    if (kindIn(object).isEmpty() || textAt(object, "apiVersion").isEmpty())
        return badInput(Tr::tr("It needs “apiVersion” and “kind”, spelt so. The file must be a Kubernetes manifest, a "
                               "Submarine experiment or a submit command."));
    if (nameIn(object).isEmpty() && textAt(object, "metadata.generateName").isEmpty())
        return badInput(Tr::tr("It needs a name under “metadata”, in quotes if it looks like a number."));
    const Json own = valueAt(object, "metadata.namespace");
    if (own.is_number() || own.is_boolean() || own.is_object() || own.is_array())
        return badInput(Tr::tr("Its namespace must be text. Put it in quotes."));
    if (isDemanded && !asText(own).isEmpty() && own != nameSpace)
        return badInput(Tr::tr("It is for the namespace %1, not %2. Change the file, or name no namespace.")
                            .arg(asText(own), nameSpace));
    if (asText(own).isEmpty() && !hasNoNamespace(kindIn(object)))
        setAt(object, "metadata.namespace", nameSpace);
    return object;
}

} // namespace

Plan planManifest(const QString &text, const QString &nameSpace, bool isDemanded, const ClusterFacts &facts)
{
    const auto invalid = [](const QString &message) { return Plan{{{Field::None, message}}}; };
    const Result<YamlFile> file = readDocuments(text);
    if (!file)
        return invalid(file.error().message);
    QList<Json> values;
    for (const Json &document : file->documents)
        flatten(document, values);
    if (values.isEmpty())
        return invalid(Tr::tr("It holds no object. Check the file."));
    if (values.size() > maxObjects)
        return invalid(Tr::tr("It holds more than %1 objects. Split it.").arg(maxObjects));

    Manifests manifests{.isImported = true};
    QSet<QString> identities;
    for (const Json &value : std::as_const(values)) {
        Result<Json> object = placed(asObject(value), nameSpace, isDemanded);
        if (!object)
            return invalid(
                Tr::tr("Object %1: %2").arg(QString::number(manifests.objects.size() + 1), object.error().message));
        const QString identity =
            u"%1 %2/%3"_s.arg(kindIn(*object), textAt(*object, "metadata.namespace"), nameIn(*object));
        if (!nameIn(*object).isEmpty() && identities.contains(identity))
            return invalid(Tr::tr("It holds the %1 twice. Remove or rename one.").arg(identity));
        identities.insert(identity);
        if (isJobRow(*object))
            mergeAt(*object, "metadata.annotations", compact({{annotation::owner, facts.user}}));
        manifests.objects.append(*object);
    }

    Plan plan;
    demandQuotes(text, file->typedScalars, plan);
    if (plan.isAcceptable())
        completePlan(plan, manifests, facts);
    return plan;
}

} // namespace gpuperch::k8s
