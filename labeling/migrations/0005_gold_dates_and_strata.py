from typing import Any

from django.db import migrations, models


def copy_dates(apps: Any, schema_editor: Any) -> None:
    """Format 1 does not hash dates, so the digests of these sets stay as they are."""
    rows = apps.get_model("labeling", "GoldTicket").objects.using(schema_editor.connection.alias)
    dated = rows.filter(gold_set__format=1, ticket__created__isnull=False).values_list("ticket__created", "pk")
    with schema_editor.connection.cursor() as cursor:
        dates = [(created.isoformat(), pk) for created, pk in dated]
        cursor.executemany("UPDATE labeling_goldticket SET date = %s WHERE id = %s", dates)


class Migration(migrations.Migration):

    dependencies = [
        ('labeling', '0004_objections'),
    ]

    operations = [
        migrations.AddField(
            model_name='goldticket',
            name='date',
            field=models.CharField(db_default='', max_length=32),
        ),
        migrations.AddField(
            model_name='goldticket',
            name='stratum',
            field=models.PositiveSmallIntegerField(db_default=0),
        ),
        migrations.RunPython(copy_dates, migrations.RunPython.noop),
    ]
