#include "models/rules/utilisation/readingtext.h"

namespace gpuperch {

QString deviceText(const GpuReading &gpu)
{
    return QString::number(gpu.index) + (gpu.instance.isEmpty() ? QString() : u'/' + oneLine(gpu.instance, 8));
}

QString useText(const GpuReading &gpu)
{
    return gpu.use ? Tr::tr("%1 %").arg(qRound(*gpu.use)) : QString();
}

QString gpuMemoryText(const GpuReading &gpu)
{
    if (!gpu.memoryUsed)
        return {};
    const QString used = QString::number(*gpu.memoryUsed / 1024, 'f', 1);
    return gpu.memoryTotal ? Tr::tr("%1 of %2 GiB").arg(used, QString::number(*gpu.memoryTotal / 1024, 'f', 1))
                           : Tr::tr("%1 GiB").arg(used);
}

QString temperatureText(const GpuReading &gpu)
{
    return gpu.temperature ? Tr::tr("%1 °C").arg(qRound(*gpu.temperature)) : QString();
}

QString gpuErrorsText(const GpuReading &gpu)
{
    QStringList errors;
    if (const int xid = gpu.lastXid.value_or(0); xid != 0)
        errors.append(Tr::tr("Xid %1").arg(xid));
    if (gpu.hasRemapFailure.value_or(false))
        errors.append(Tr::tr("row remapping failed"));
    return errors.join(", "_L1);
}

QString readingText(const GpuReading &gpu)
{
    QStringList figures{useText(gpu), gpuMemoryText(gpu), temperatureText(gpu), gpuErrorsText(gpu)};
    figures.removeAll(QString());
    return Tr::tr("GPU %1: %2")
        .arg(deviceText(gpu), figures.isEmpty() ? Tr::tr("no readings") : figures.join(u" · "_s));
}

} // namespace gpuperch
