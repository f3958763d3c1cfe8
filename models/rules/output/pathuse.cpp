#include "models/rules/output/pathuse.h"

#include "base/text.h"

#include <QRegularExpression>

namespace gpuperch {

namespace {

QStringList partsOfKey(const QString &key)
{
    static const QRegularExpression boundary(u"[^A-Za-z]+|(?<=[a-z])(?=[A-Z])"_s);
    QStringList parts = key.split(boundary, Qt::SkipEmptyParts);
    for (QString &part : parts)
        part = part.toLower();
    return parts;
}

bool isListed(const QString &word, QStringView list)
{
    return list.split(u' ').contains(word);
}

QString extensionOf(const QString &path)
{
    static const QRegularExpression extension(uR"([^/.]\.([A-Za-z][A-Za-z0-9]{0,10})\z)"_s);
    return extension.match(path).captured(1).toLower();
}

} // namespace

PathUse useOfKey(const QString &key, const QString &program)
{
    const QStringList parts = partsOfKey(key);
    const auto says = [](const QStringList &words, QStringView list) {
        return std::ranges::any_of(words, [list](const QString &word) { return isListed(word, list); });
    };
    if (says(parts, u"resume restore"))
        return PathUse::Resume;
    const bool isFolder = says(parts, u"dir directory folder root");
    // A key that says both, as --save_config does, is asked about.
    if (says(parts, u"load init initial pretrained from config cfg conf cache home teacher read"))
        return namesOutput(key) ? PathUse::Checkpoint : PathUse::Input;
    if (namesOutput(key))
        return PathUse::Output;
    if (says(parts, u"base") && says(parts, u"model weights checkpoint ckpt") && !isFolder)
        return PathUse::Input;
    if (says(parts, u"in input inputs source src"))
        return PathUse::Input;
    if (says(parts, u"log logs logdir logfile logging tb tensorboard summary summaries metrics wandb"))
        return PathUse::Logs;
    if (says(parts, u"workdir")
        || (isFolder && says(parts, u"checkpoint checkpoints ckpt work run exp experiment job"))) {
        const bool onlyReads = says(partsOfKey(program), u"eval evaluate test infer inference predict serve generate");
        return onlyReads ? PathUse::Checkpoint : PathUse::Output;
    }
    if (says(parts, u"checkpoint checkpoints ckpt snapshot") || (isFolder && says(parts, u"model train")))
        return PathUse::Checkpoint;
    if (says(parts, u"data dataset datasets datadir dataroot train val valid validation test images labels annotations "
                    u"corpus vocab tokenizer pythonpath library")
        || (says(parts, u"name") && says(parts, u"path")) || key == u"PATH")
        return PathUse::Input;
    return PathUse::Unknown;
}

bool namesOutput(const QString &key)
{
    const QStringList parts = partsOfKey(key);
    const auto isOutputWord = [](const QString &word) {
        return isListed(word, u"out output outputs outdir outfile outpath o save savedir export dest destination dst "
                              u"result results artifact artifacts predictions write dump");
    };
    return std::ranges::any_of(parts, isOutputWord) || parts.join(u'_').endsWith("default_root_dir"_L1);
}

bool mayNameWeights(const QString &key)
{
    const auto isCheckpoint = [](const QString &word) { return isListed(word, u"checkpoint checkpoints ckpt"); };
    return !namesOutput(key) && std::ranges::any_of(partsOfKey(key), isCheckpoint);
}

bool takesPath(const QString &key)
{
    const QStringList parts = partsOfKey(key);
    return !parts.isEmpty() && !parts.contains("name"_L1)
           && isListed(parts.last(), u"dir directory folder root path file out output outdir outfile outpath logdir "
                                     u"logfile savedir workdir datadir dataroot");
}

PathUse useOfOperand(const QString &utility, bool isLast)
{
    if (isListed(utility, u"mkdir touch tee rm rmdir truncate"))
        return PathUse::Output;
    if (isListed(utility, u"cp mv rsync ln install"))
        return isLast ? PathUse::Output : PathUse::Input;
    if (isListed(utility, u"cat head tail wc grep sort md5sum sha256sum cmp diff source . tensorboard"))
        return PathUse::Input;
    if (isListed(
            utility,
            u"echo printf ls du stat test [ [[ sleep wait exit trap true false : set date pwd sync chmod chown read"))
        return PathUse::Neutral;
    return utility == u"cd" || utility == u"pushd" ? PathUse::WorkingDir : PathUse::Unknown;
}

bool hasExtension(const QString &path)
{
    return !extensionOf(path).isEmpty();
}

bool isCodeFile(const QString &path)
{
    return isListed(extensionOf(path), u"py sh bash ipynb r jl lua jar");
}

bool isDataFile(const QString &path)
{
    return isListed(extensionOf(path), u"csv tsv txt json jsonl parquet arrow npy npz tfrecord tfrecords lmdb rec zip "
                                       u"tar gz tgz yaml yml toml ini cfg gin");
}

bool isModelFile(const QString &path)
{
    return isListed(extensionOf(path), u"pt pth ckpt safetensors keras onnx");
}

bool isDataFolderName(const QString &name)
{
    return isListed(name.toLower(), u"data dataset datasets input inputs corpus pretrained cache .cache code src");
}

bool isOutputFolderName(const QString &name)
{
    return isListed(name.toLower(),
                    u"out output outputs runs results checkpoint checkpoints ckpt ckpts experiments logs");
}

} // namespace gpuperch
