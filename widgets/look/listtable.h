#pragma once

#include <QMenu>
#include <QTableView>
#include <QTimer>

namespace gpuperch {

/// The base of every table in the window, so that all of them look, sort, copy and export alike. Its actions are its
/// context menu. The columns fit their contents and the table's width until the user arranges them.
class ListTable : public QTableView
{
    Q_OBJECT

public:
    struct CsvFile
    {
        QString name;
        QByteArray bytes;
    };

    /// Replaces the export of the cells' texts, for a table that has more exact figures than it shows.
    void setExporter(std::function<CsvFile()> exporter) { m_exporter = std::move(exporter); }
    [[nodiscard]] QAction *exportAction() const { return m_export; }
    void askToExport();

    /// Sets whether a column has anything to say at present. One that has may still give way for lack of room.
    void setColumnShown(int column, bool isShown);
    /// Returns "Title: text" for each cell of the row that has given way, so that a tooltip can make up for it.
    [[nodiscard]] QStringList crowdedOutOf(int row) const;

    void setModel(QAbstractItemModel *model) override;

signals:
    void exported(const QString &path);

protected:
    struct ColumnWidth
    {
        int least = 0;
        int shareOfRest = 0;
        int yieldsAs = 0; ///< If above 0, the column is hidden when room is short: those with 1 first.
    };

    ListTable();

    /// Returns an entry for every column, including hidden ones.
    [[nodiscard]] virtual QList<ColumnWidth> columnWidths() const = 0;
    /// Returns the texts that copying and exporting give for `rows`, with one for each of `columns`.
    [[nodiscard]] virtual QList<QStringList> textsOf(const QList<int> &rows, const QList<int> &columns) const;

    void fitColumns();
    void fitColumnsSoon();
    [[nodiscard]] bool isArrangedByUser() const { return m_isArrangedByUser; }
    void setArrangedByUser(bool isArranged);

    void resizeEvent(QResizeEvent *event) override;
    void contextMenuEvent(QContextMenuEvent *event) override;

private:
    [[nodiscard]] QString headingOf(int column) const;
    [[nodiscard]] QList<int> columnsInOrder() const;
    void offerSorting();
    void hideWhatHasNoRoom(const QList<ColumnWidth> &widths);
    void copyRows();

    QMenu *m_sorting;
    QAction *m_copy;
    QAction *m_export;
    std::function<CsvFile()> m_exporter;
    QSet<int> m_unwanted;
    QHash<int, int> m_widest; ///< By column. It only grows, so that the columns stand still while rows come and go.
    QTimer m_refit;
    bool m_isArrangedByUser = false;
    bool m_isFitting = false;
};

} // namespace gpuperch
