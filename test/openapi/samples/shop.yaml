openapi: 3.0.3
info:
  title: Café shop
  version: 1.10
  description: |
    Sells coffee.
servers:
  - url: /v1
paths:
  /items:
    get:
      operationId: listItems
      summary: List the items
      tags: [items]
      parameters:
        - $ref: '#/components/parameters/Limit'
        - name: size
          in: query
          schema:
            type: string
            enum: [1.0, 010, no]
      responses:
        200:
          description: The items
          content:
            application/json:
              schema:
                type: array
                items:
                  $ref: '#/components/schemas/Item'
    post:
      operationId: addItem
      summary: Add an item
      tags: [items]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Item'
      responses:
        201:
          description: Added
  /folders/{id}:
    get:
      summary: Read a folder
      tags: [folders]
      parameters:
        - name: id
          in: path
          required: true
          schema:
            type: integer
            maximum: 9223372036854775807
      responses:
        200:
          description: The folder
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Folder'
components:
  parameters:
    Limit:
      name: limit
      in: query
      description: The most to return.
      schema:
        type: integer
        default: 20
  schemas:
    Item:
      type: object
      required: [id, name]
      properties:
        id:
          type: string
          readOnly: true
        name:
          type: string
          description: What the label says.
        since:
          type: string
          default: 2024-01-31
        folder:
          $ref: '#/components/schemas/Folder'
    Folder:
      type: object
      properties:
        colour:
          type: string
          nullable: true
        folders:
          type: array
          items:
            $ref: '#/components/schemas/Folder'
