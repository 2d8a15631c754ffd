"""Files to take away: tables for a spreadsheet, and a script that repeats the fit."""
