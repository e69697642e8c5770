"""Kills servers and fills the disk while simulated agents label and jobs run, and then checks what was kept."""
