"""Reading files of tickets and of labels. Nothing here touches the database."""
